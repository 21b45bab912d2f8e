export default (task) => task.call("echo", task.input, { stream: true });
