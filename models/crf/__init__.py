"""The CRF, and the lifelong CRF whose knowledge grows with each domain."""
