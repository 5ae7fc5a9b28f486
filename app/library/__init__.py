"""What a user keeps: a folder of notes."""
