module github.com/itda-go/itda/policy

go 1.26.0

require github.com/itda-go/itda/types v0.1.0

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/vektah/gqlparser/v2 v2.5.67 // indirect
)

replace github.com/itda-go/itda/types => ../types
