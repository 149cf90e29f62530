module github.com/itda-go/itda/browser

go 1.26.0

require github.com/itda-go/itda/types v0.1.0

replace github.com/itda-go/itda/types => ../types

require github.com/itda-go/itda/policy v0.1.0

replace github.com/itda-go/itda/policy => ../policy

require github.com/itda-go/itda/net v0.1.0

replace github.com/itda-go/itda/net => ../net
