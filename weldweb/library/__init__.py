"""The models that every project of the installation can use."""
