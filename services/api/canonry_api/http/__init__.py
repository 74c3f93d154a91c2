"""What every route shares: limits, errors, sign-in, paging and headers."""
