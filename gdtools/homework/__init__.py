"""Loading a teacher's exercise file, and writing its handout (the students' version)."""
