module github.com/itda-go/itda/kb

go 1.26.0

require github.com/itda-go/itda/types v0.1.0

replace github.com/itda-go/itda/types => ../types
