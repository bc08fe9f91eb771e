"""What any program needs: errors, safe files, workers, progress, and the HTTP and chat clients."""
