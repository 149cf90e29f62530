package mcp

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// An unfinished call has answered that it waits for a person or is still at work.
// The next call with the same tool and arguments goes on with it.
type unfinished struct {
	goOn    handler
	expires time.Time
}

// sameCall is equal for calls that differ only in the order of their arguments.
func (c *call) sameCall() string {
	sorted := slices.SortedFunc(slices.Values(c.args), func(a, b jsontree.Member) int {
		return strings.Compare(a.Key, b.Key)
	})
	return c.tool.Name + string(jsontree.Encode(jsontree.Object(sorted)))
}

// keepFor is how long an unfinished call is kept: the person has one lifetime of
// an approval to answer, and the agent another to come back.
const keepFor = 2 * approval.Lifetime

// later has the next such call run goOn.
func (c *call) later(goOn handler) {
	for key, left := range c.unfinished.Range {
		if c.Now().After(left.(*unfinished).expires) {
			c.unfinished.Delete(key)
		}
	}
	c.unfinished.Store(c.sameCall(), &unfinished{goOn, c.Now().Add(keepFor)})
}

// next returns what c is to do: go on where the same call stopped, or begin.
func (c *call) next() handler {
	taken, _ := c.unfinished.LoadAndDelete(c.sameCall())
	if left, ok := taken.(*unfinished); ok && !c.Now().After(left.expires) {
		return left.goOn
	}
	return c.tool.do
}

// jobWait is how long a call waits for its job. Tests shorten it.
var jobWait = answerWithin - 3*time.Second

// A job is work that may outlast the call that began it. It is the person.Person
// of that work: one who listens, and cannot be asked anything.
type job struct {
	// outlivesCancel keeps it going when its call is cancelled, as when a client
	// tires of waiting for a person who is signing in.
	outlivesCancel bool

	mu       sync.Mutex
	listener *progress // of the call that waits for it
	soFar    []string
	checked  []health.Result
}

// maxSoFar is how many of a job's latest findings an answer repeats.
const maxSoFar = 40

// Step implements person.Person.
func (j *job) Step(_, _ int, doing string) { j.Tell(doing) }

// Tell implements person.Person.
func (j *job) Tell(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.soFar = append(j.soFar[max(len(j.soFar)-maxSoFar+1, 0):], strings.TrimSpace(line))
	j.listener.Tell(line)
}

func (j *job) noteCheck(r health.Result) {
	if r.Status == health.Skipped {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.checked = append(j.checked, r)
	j.listener.Tell(r.Site + "." + r.Action + ": " + string(r.Status))
}

func (j *job) reportTo(listener *progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.listener = listener
}

// stillWorking is the answer of a call whose job goes on.
type stillWorking struct {
	Status  types.Code      `json:"status"`
	Remedy  string          `json:"remedy"`
	SoFar   []string        `json:"so_far,omitempty"`
	Results []health.Result `json:"results,omitempty"`
}

func (j *job) stillWorking() stillWorking {
	j.mu.Lock()
	defer j.mu.Unlock()
	remedy := "the work goes on; call again with the same arguments to wait for its result"
	return stillWorking{types.InProgress, remedy, slices.Clone(j.soFar), slices.Clone(j.checked)}
}

// runJob does work in the background. If that takes too long for one answer, c says
// how far it is, and a later call picks it up. The call that sees it end runs
// then, or returns work's result as it is if then is nil.
func runJob[T any](
	ctx context.Context, c *call, j *job,
	work func(context.Context, *job) (T, error),
	then func(context.Context, *call, T) (any, error),
) (any, error) {
	var result T
	var err error
	working, stop := context.WithCancel(c.serving)
	ended := make(chan struct{})
	j.reportTo(c.progress)
	c.jobs.Go(func() {
		defer close(ended)
		defer stop()
		defer c.relist()
		defer func() {
			if recover() != nil {
				err = c.fault()
			}
		}()
		result, err = work(working, j)
	})
	var await handler
	await = func(ctx context.Context, c *call) (any, error) {
		j.reportTo(c.progress)
		if j.outlivesCancel { // the next call may come before this one has heard of its cancelling
			c.later(await)
		}
		select {
		case <-ended:
			c.unfinished.Delete(c.sameCall())
			if err != nil || then == nil {
				return result, err
			}
			return then(ctx, c, result)
		case <-ctx.Done():
			if !j.outlivesCancel {
				stop()
				<-ended
			}
			return nil, ctx.Err()
		case <-time.After(jobWait):
			c.later(await)
			return j.stillWorking(), nil
		}
	}
	return await(ctx, c)
}

// asJob returns a handler that runs work as a job.
func asJob(work func(context.Context, *job) (any, error)) handler {
	return func(ctx context.Context, c *call) (any, error) { return runJob(ctx, c, &job{}, work, nil) }
}
