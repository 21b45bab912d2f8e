# The tests of `ask` in a real terminal, and of installing from a git address.
apt_install tmux git
