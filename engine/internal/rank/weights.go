package rank

var fitted = Signals{Bias: -6, Words: 4, WordRank: 1, Identifiers: 1, Name: 1, SameFile: 1.5, Nearby: 1, Caller: 1, Callee: 1, Size: 0.5, TaskText: 2, Mentioned: 2}
