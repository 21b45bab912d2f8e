import { serveJobs } from "../subprocess/serve.ts";
import { TABLE_JOBS } from "./jobs.ts";

serveJobs(TABLE_JOBS);
