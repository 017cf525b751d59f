"""Where the claims of the soundness campaign come from: filled schemas, and mutations of true claims."""
