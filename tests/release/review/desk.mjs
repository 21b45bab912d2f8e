export default (task) => task.call("writer", task.input);
