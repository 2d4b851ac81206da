"""The science of weldweb, as a plain library that knows nothing of Django."""
