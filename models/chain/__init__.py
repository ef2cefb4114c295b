"""What the HMM, the CRFs and the neural taggers share: a chain of tags over token scores."""
