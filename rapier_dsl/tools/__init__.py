"""The rule writer's workbench."""
