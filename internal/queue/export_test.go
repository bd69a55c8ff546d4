package queue

// Freeze stops the claim's renewals, as a worker that is frozen or killed does.
func (c *Claim) Freeze() { c.stop() }
