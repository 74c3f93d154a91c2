"""Following a chat that another front end keeps, from nothing but its prompts."""
