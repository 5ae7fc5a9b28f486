"""Who plans and writes: a model, or else code that quotes the post. Only a model's draft has a critic."""
