"""What each arithmetic SSA operation means, and how the hardware and LLVM spell it."""
