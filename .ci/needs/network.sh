# Certificates, and the network namespaces that exported agents run in.
apt_install openssl iproute2
