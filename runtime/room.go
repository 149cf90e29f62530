package runtime

import (
	"context"
	"sync"

	"github.com/itda-go/itda/net"
)

// Parsed, an answer takes up to forty times its size. So the calls of one runtime
// share room for as many bytes as one answer may have, and large answers wait for it.
const (
	roomBytes   = net.MaxAnswer
	smallAnswer = 128 << 10 // never waits
)

// readInRoom sends a read, and has accept look at the answer once there is room to
// parse it. The call keeps that room until it ends or sends again: no call waits
// for a site while others wait for it.
func (c *call) readInRoom(
	ctx context.Context, req *net.Request, accept func(*net.Response) error,
) (*net.Response, error) {
	c.leaveRoom()
	return c.Net.Read(ctx, req, func(resp *net.Response) error {
		if err := c.takeRoom(ctx, len(resp.Body)); err != nil {
			return err
		}
		err := accept(resp)
		if err != nil { // the browser may be tried next
			c.leaveRoom()
		}
		return err
	})
}

func (c *call) takeRoom(ctx context.Context, size int) error {
	c.leaveRoom()
	if size <= smallAnswer {
		return nil
	}
	taken := int64(min(size, roomBytes))
	if err := c.room.Acquire(ctx, taken); err != nil {
		return context.Cause(ctx)
	}
	c.giveRoomBack = sync.OnceFunc(func() { c.room.Release(taken) })
	return nil
}

func (c *call) leaveRoom() {
	if c.giveRoomBack != nil {
		c.giveRoomBack()
	}
}

// letGo ends c's hold on its answers. A connection that is kept open still refers to
// its last request, and through that to c.
func (c *call) letGo() {
	c.lastPage, c.kept = nil, nil
	c.leaveRoom()
}
