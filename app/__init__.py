"""Checked, linked summaries of blog posts."""
