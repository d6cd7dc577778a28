"""What every layer needs from the machine: errors, files, threads, memory and progress."""
