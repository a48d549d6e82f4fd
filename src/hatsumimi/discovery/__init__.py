"""From a stream of posts to reports of new names: a stateless observer, then an in-order detector."""
