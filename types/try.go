package types

import (
	"context"
	"time"

	"github.com/itda-go/itda/types/jsontree"
)

// A Stage is the occasion on which an action ran.
type Stage string

// The stages.
const (
	StageCall    Stage = "call"
	StageSetup   Stage = "setup"
	StageCheck   Stage = "check"
	StageRefresh Stage = "refresh"
	StagePrepare Stage = "prepare"
)

// A Try is how one run of an action ended.
type Try struct {
	Site, Action string
	Stage        Stage
	Code         Code
	Attempted    bool // false when itda stopped the call itself, before any request
	HTTPStatus   int
	At           time.Time
	Duration     time.Duration
	Data         jsontree.Value // a Recorder keeps its shape and nothing else
}

// A Recorder is told of every try. It has no way to answer, so what it has
// learned cannot affect a request.
type Recorder interface {
	Record(context.Context, Try)
}
