package wire

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// listen returns a new endpoint, and runs serve for the first connection to its port.
func listen(t testing.TB, serve func(Endpoint, net.Conn)) (Endpoint, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	path := filepath.Join(t.TempDir(), "endpoint.json")
	endpoint, err := Publish(path, listener.Addr().(*net.TCPAddr).Port)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for raw, err := listener.Accept(); err == nil; raw, err = listener.Accept() {
			serve(endpoint, raw)
			_ = raw.Close()
		}
	}()
	return endpoint, path
}

func TestBothSidesMustHoldTheSameCard(t *testing.T) {
	admitted := make(chan bool, 1)
	endpoint, path := listen(t, func(endpoint Endpoint, raw net.Conn) { _, err := endpoint.Admit(raw); admitted <- err == nil })
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the endpoint's mode is %v", info.Mode())
	}
	for name, change := range map[string]func(*Endpoint){
		"":           func(*Endpoint) {},
		"secret":     func(c *Endpoint) { c.Secret = "guess" },
		"generation": func(c *Endpoint) { c.Generation = "older" },
		"executable": func(c *Endpoint) { c.Executable = "another" },
	} {
		mine := endpoint
		change(&mine)
		_, err := mine.Dial()
		if want, got := name == "", <-admitted; (err == nil) != want || got != want {
			t.Errorf("with another %q: the caller got %v, and was admitted: %v", name, err, got)
		}
	}
}

func TestTheWorkersProofIsNotTheCallers(t *testing.T) {
	admitted := make(chan error, 1)
	endpoint, _ := listen(t, func(endpoint Endpoint, raw net.Conn) { _, err := endpoint.Admit(raw); admitted <- err })
	conn := &Conn{dial(t, endpoint), maxGreeting}
	var theirs greeting
	_, _ = conn.Send(greeting{Nonce: "n"}), conn.Receive(&theirs)
	_ = conn.Send(theirs)
	if err := <-admitted; len(theirs.Proof) == 0 || err == nil {
		t.Error("an echo of the worker's proof was admitted")
	}
}

func TestAnOversizedMessageIsRefusedUnread(t *testing.T) {
	received := make(chan error, 1)
	endpoint, _ := listen(t, func(endpoint Endpoint, raw net.Conn) {
		conn, _ := endpoint.Admit(raw)
		received <- conn.Receive(new(Order))
	})
	conn, err := endpoint.Dial()
	if err != nil {
		t.Fatal(err)
	}
	_ = binary.Write(conn, binary.BigEndian, uint32(maxMessage+1))
	if <-received == nil {
		t.Error("it was taken")
	}
}

func dial(t testing.TB, endpoint Endpoint) *net.TCPConn {
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: endpoint.Port})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func FuzzAStrangerIsNeverAdmitted(f *testing.F) {
	f.Add([]byte("POST / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"))
	f.Add(append([]byte{0, 0, 0, 8}, bytes.Repeat([]byte{0xff}, 8)...))
	admitted := make(chan error, 1)
	endpoint, _ := listen(f, func(endpoint Endpoint, raw net.Conn) { _, err := endpoint.Admit(raw); admitted <- err })
	f.Fuzz(func(t *testing.T, said []byte) {
		conn := dial(t, endpoint)
		_, _ = conn.Write(said)
		_ = conn.CloseWrite()
		_, _ = io.Copy(io.Discard, conn)
		if <-admitted == nil {
			t.Error("admitted")
		}
	})
}
