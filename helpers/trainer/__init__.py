"""The tuned trainer for lecture 11's character model. It needs neither Jupyter nor matplotlib."""
