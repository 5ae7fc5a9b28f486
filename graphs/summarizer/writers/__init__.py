"""Who plans and writes: a model, or else code that quotes the post. Only a model has an `Editor`."""
