export default (task) => task.call(task.peers[0].name, task.input, { stream: true });
