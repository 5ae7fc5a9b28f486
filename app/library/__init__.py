"""What a user keeps: the library of saved posts, and folders of notes."""
