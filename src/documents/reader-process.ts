import { READING_JOBS } from "./reading-jobs.ts";
import { serveJobs } from "./subprocess/serve.ts";

serveJobs(READING_JOBS);
