"""What an author writes: a premise, a world, and the parts whose state code keeps."""
