module github.com/itda-go/itda/browser

go 1.26.0

require github.com/itda-go/itda/types v0.1.0

replace github.com/itda-go/itda/types => ../types

require github.com/itda-go/itda/policy v0.1.0

replace github.com/itda-go/itda/policy => ../policy

require github.com/itda-go/itda/net v0.1.0

require (
	github.com/go-rod/rod v0.116.2 // indirect
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/ysmood/fetchup v0.2.3 // indirect
	github.com/ysmood/goob v0.4.0 // indirect
	github.com/ysmood/got v0.40.0 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	github.com/ysmood/leakless v0.9.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/itda-go/itda/net => ../net
