package worker

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/browser/internal/wire"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
)

const (
	startLimit = 15 * time.Second
	endLimit   = 3 * time.Second
)

// connect reaches the worker, and starts one if there is none. Of workers that
// start together, all but one leave at once; so does one that starts while the
// last is still leaving, which is why it may take several.
func (c *Client) connect(ctx context.Context) (*wire.Conn, error) {
	var exited <-chan error
	var started time.Time
	for began := time.Now(); time.Since(began) < startLimit; {
		conn, err := wire.Dial(c.endpoint())
		if err == nil {
			return conn, nil
		}
		if exited == nil && time.Since(started) > 500*time.Millisecond {
			if exited, err = c.start(); err != nil {
				return nil, err
			}
			started = time.Now()
		}
		select {
		case err := <-exited:
			if exited = nil; err != nil && !wasKilled(err) {
				return nil, chrome.HelperFailed(err)
			}
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, chrome.HelperFailed(errors.New("the worker does not answer"))
}

func wasKilled(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && !exit.Exited()
}

func (c *Client) start() (<-chan error, error) {
	cmd, err := chrome.Helper(c.browser.Helper, chrome.Worker)
	if err != nil {
		return nil, err
	}
	// The worker must not hold on to this program's directory, so its paths are whole.
	endpoint, endpointErr := filepath.Abs(c.endpoint())
	helper, helperErr := filepath.Abs(cmd.Path)
	cmd.Path, cmd.Args, cmd.Dir = helper, append(cmd.Args, endpoint, helper), filepath.Dir(endpoint)
	if err := cmp.Or(endpointErr, helperErr, os.MkdirAll(cmd.Dir, 0o700)); err != nil {
		return nil, chrome.HelperFailed(err)
	}
	if err := cmd.Start(); err != nil {
		return nil, chrome.HelperFailed(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}

// converse gives an order, and answers the worker's questions until its result
// comes. When ctx ends it hangs up, but still waits to hear that the read is
// over: until then the caller keeps the site's turn.
func converse(ctx context.Context, conn *wire.Conn, order wire.Order, rules net.PageRules) (wire.Report, error) {
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _, _ = conn.CloseWrite(), conn.SetDeadline(time.Now().Add(endLimit)) })()
	if err := conn.Send(order); err != nil {
		return wire.Report{}, err
	}
	for {
		var report wire.Report
		if err := conn.Receive(&report); err != nil || report.ID == 0 {
			return report, err
		}
		switch reply := (wire.Reply{ID: report.ID}); {
		case report.Admit != nil:
			go func() { // one slow name must not hold up the others
				route, err := rules.Admit(report.Admit)
				reply.Route, reply.Err = route, types.AsError(err)
				_ = conn.Send(reply)
			}()
		case report.Observe != nil:
			rules.Observe(report.Observe.URL, report.Observe.Status, report.Observe.Header)
			_ = conn.Send(reply)
		case report.Next != nil:
			reply.Step = rules.Next(report.Next, report.Cookies)
			_ = conn.Send(reply)
		case report.Ready != nil:
			reply.Ready = rules.Ready(report.Ready)
			_ = conn.Send(reply)
		}
	}
}
