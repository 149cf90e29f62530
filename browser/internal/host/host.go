// Package host is the worker process: it keeps hidden browsers warm between the
// calls of short-lived programs. Start with [Serve].
package host

import (
	"context"
	"errors"
	stdnet "net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/browser/internal/wire"
)

const (
	// IdleLimit is how long a session outlives its last read.
	IdleLimit = 5 * time.Minute
	// grace is how long a worker without sessions waits for a first read or a second try.
	grace = 5 * time.Second
)

// Serve is the worker whose endpoint and helper args name. It returns at once if
// there is one already, and otherwise when it has no sessions left or its endpoint
// is removed.
func Serve(args []string, idleLimit time.Duration) error {
	if len(args) != 2 {
		return errors.New("the worker needs the paths of its endpoint and its helper")
	}
	endpointPath, helper := args[0], args[1]
	owner := flock.New(endpointPath + ".lock")
	if owned, err := owner.TryLock(); !owned {
		return err
	}
	defer func() { _ = owner.Unlock() }()
	sessions := newPool(helper, filepath.Dir(endpointPath))
	defer sessions.drop(all)

	listener, err := stdnet.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	endpoint, err := wire.Publish(endpointPath, listener.Addr().(*stdnet.TCPAddr).Port)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(endpointPath) }()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() {
		defer stop()
		for {
			raw, err := listener.Accept()
			if err != nil {
				return
			}
			go attend(ctx, endpoint, raw, sessions, stop)
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(500 * time.Millisecond):
		}
		sessions.drop(func(s *session) bool { return s.idleFor(idleLimit) })
		if _, err := os.Stat(endpointPath); err != nil || sessions.emptyFor(min(grace, idleLimit)) {
			return nil
		}
	}
}

// attend serves one connection.
func attend(ctx context.Context, endpoint wire.Endpoint, raw stdnet.Conn, sessions *pool, stop func()) {
	conn, err := endpoint.Admit(raw)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	var order wire.Order
	if conn.Receive(&order) != nil {
		return
	}
	var report wire.Report
	switch order.Op {
	case wire.Read:
		ctx, caller := listenTo(ctx, conn)
		report = sessions.read(ctx, order, caller)
	case wire.Clearance:
		report.Cookies = sessions.clearance(order.Request)
	case wire.Close:
		sessions.drop(func(s *session) bool {
			return s.name == order.Name && (order.Account == "" || s.account == order.Account || s.account == "")
		})
	case wire.Stop:
		sessions.drop(all)
		defer stop()
	}
	_ = conn.Send(report)
}
