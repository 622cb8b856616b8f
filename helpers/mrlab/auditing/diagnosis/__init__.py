"""Questions about one part of a job, by which the auditor tells one mistake from another."""
