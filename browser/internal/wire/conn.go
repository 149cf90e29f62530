// Package wire is how a caller reaches the worker: bounded messages on
// loopback, after each side has proved that it knows the secret in the worker's
// [Endpoint].
package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

const (
	version        = 1
	handshakeLimit = 5 * time.Second
	maxGreeting    = 512
	maxMessage     = 20 << 20 // a whole answer, with room for its headers and cookies
)

var errUnproved = errors.New("the other side does not know the worker's secret")

// A Conn is a connection whose other side has proved itself.
type Conn struct {
	*net.TCPConn
	limit uint32
}

// Send writes one message. It is safe for concurrent use.
func (c *Conn) Send(message any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(message); err != nil {
		return err
	}
	frame := net.Buffers{binary.BigEndian.AppendUint32(nil, uint32(data.Len())), data.Bytes()}
	_, err := frame.WriteTo(c.TCPConn)
	return err
}

// Receive reads one message.
func (c *Conn) Receive(message any) error {
	var size uint32
	if err := binary.Read(c, binary.BigEndian, &size); err != nil {
		return err
	}
	if size > c.limit {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", size, c.limit)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(c, data); err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(message)
}

type greeting struct {
	Nonce string
	Proof []byte
}

// Dial connects to the endpoint's worker. The worker proves itself first, so a
// stranger on its port gets nothing but a nonce.
func (endpoint Endpoint) Dial() (*Conn, error) {
	raw, err := net.DialTimeout("tcp", fmt.Sprint("127.0.0.1:", endpoint.Port), handshakeLimit)
	if err != nil {
		return nil, err
	}
	return shake(raw, func(c *Conn) error {
		mine, theirs := greeting{Nonce: rand.Text()}, greeting{}
		if err := errors.Join(c.Send(mine), c.Receive(&theirs)); err != nil {
			return err
		}
		if !hmac.Equal(theirs.Proof, endpoint.proof("worker", mine.Nonce, theirs.Nonce)) {
			return errUnproved
		}
		return c.Send(greeting{Proof: endpoint.proof("caller", mine.Nonce, theirs.Nonce)})
	})
}

// Admit is the worker's side of [Endpoint.Dial].
func (endpoint Endpoint) Admit(raw net.Conn) (*Conn, error) {
	return shake(raw, func(c *Conn) error {
		var first, second greeting
		if err := c.Receive(&first); err != nil {
			return err
		}
		nonce := rand.Text()
		if err := errors.Join(c.Send(greeting{nonce, endpoint.proof("worker", first.Nonce, nonce)}), c.Receive(&second)); err != nil {
			return err
		}
		if !hmac.Equal(second.Proof, endpoint.proof("caller", first.Nonce, nonce)) {
			return errUnproved
		}
		return nil
	})
}

func shake(raw net.Conn, greet func(*Conn) error) (*Conn, error) {
	c := &Conn{raw.(*net.TCPConn), maxGreeting}
	_ = c.SetDeadline(time.Now().Add(handshakeLimit))
	if err := greet(c); err != nil {
		_ = c.Close()
		return nil, err
	}
	c.limit = maxMessage
	return c, c.SetDeadline(time.Time{})
}

// proof names its side, so that one side's cannot be sent back as the other's.
func (endpoint Endpoint) proof(side, callerNonce, workerNonce string) []byte {
	mac := hmac.New(sha256.New, []byte(endpoint.Secret))
	_, _ = fmt.Fprintf(mac, "%s %d %q %q %q %q", side, version, endpoint.Generation, endpoint.Executable, callerNonce, workerNonce)
	return mac.Sum(nil)
}
