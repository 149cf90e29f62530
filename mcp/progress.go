package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// heartbeat keeps a client from giving up while itda waits for a site or a person.
	heartbeat        = 10 * time.Second
	downloadInterval = 250 * time.Millisecond
)

// A progress tells a client that asked for it how a call is going. It is the
// person.Person of every flow: one who listens, and cannot be asked anything.
type progress struct {
	mu     sync.Mutex
	notify func(*sdk.ProgressNotificationParams) // nil if nobody listens
	last   sdk.ProgressNotificationParams
	lastAt time.Time
	beat   *time.Timer
}

func follow(ctx context.Context, req *sdk.CallToolRequest) *progress {
	p := &progress{last: sdk.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken()}}
	if p.last.ProgressToken != nil {
		p.notify = func(params *sdk.ProgressNotificationParams) { _ = req.Session.NotifyProgress(ctx, params) }
		p.beat = time.AfterFunc(heartbeat, func() { p.Tell("Still waiting") })
	}
	return p
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify != nil {
		p.notify = nil
		p.beat.Stop()
	}
}

// Step implements person.Person.
func (p *progress) Step(_, _ int, doing string) { p.Tell(doing) }

// Tell implements person.Person.
func (p *progress) Tell(line string) { p.advance(0, 0, line, 0) }

func (p *progress) downloaded(done, total int64) {
	p.advance(float64(done), float64(total), "Downloading", downloadInterval)
}

// advance reports unless it last did within the given time. The protocol wants
// each figure higher than the one before.
func (p *progress) advance(done, total float64, message string, within time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notify == nil || time.Since(p.lastAt) < within {
		return
	}
	p.last.Progress, p.last.Total, p.last.Message, p.lastAt = max(done, p.last.Progress+1), total, message, time.Now()
	p.notify(new(p.last))
	p.beat.Reset(heartbeat)
}
