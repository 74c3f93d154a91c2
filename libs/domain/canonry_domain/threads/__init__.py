"""What is left open: promises, debts, questions and deeds."""
