package main

// heldOutJobs are written without reading the small-model mode or running a model. Once a job has been used for
// tuning, it moves to the file of its kind.
func heldOutJobs() []job {
	jobs := jobsOf()
	for i := range jobs {
		jobs[i].heldOut = true
	}
	return jobs
}
