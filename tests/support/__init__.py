"""What the tests share: a client for the real binary, projects, and a fresh engine as the judge."""
