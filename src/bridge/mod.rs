//! Outside players and solvers: processes, Python and TCP.
