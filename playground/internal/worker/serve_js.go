package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"runtime"
	"runtime/debug"
	"syscall/js"
	"time"

	"pram"
)

// Serve answers the page for ever, by way of the `host` that page/worker.js provides.
func Serve(methods Methods) {
	debug.SetMemoryLimit(3 * MaxMemory) // a run, its garbage, and the room for compiled loops
	debug.SetGCPercent(200)             // the collector shares the one thread
	ballast := make([]byte, 16<<20)     // never touched; with less on the heap, each keystroke would start a collection
	defer runtime.KeepAlive(ballast)
	host := js.Global().Get("host")
	host.Call("ready", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go answer(methods, host, args[0])
		return nil
	}))
	select {}
}

func answer(methods Methods, host, call js.Value) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer collectAfterMuch(allocated())
	out := &outbox{host: host}
	c := Call{
		Context: &polled{Context: ctx, cancel: cancel, call: call, out: out, due: time.Now().Add(pollEvery)},
		Files:   filesOf(call),
		Emit:    out.emit,
		Print:   out,
		Fetch:   func(address string) ([]byte, error) { return fetch(host, address) },
	}
	err := pram.Guard(func() error {
		reply, err := methods[call.Get("method").String()](c, []byte(call.Get("request").String()))
		if out.flush(); err != nil {
			return err
		}
		return send(call, "end", "reply", reply)
	})
	if err != nil {
		_ = send(call, "end", "fault", Explain(err)) // as can every fault
	}
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// collectAfterMuch lets the next run use the memory of a large one, since fresh memory is slow to touch.
func collectAfterMuch(before uint64) {
	if allocated()-before > 32<<20 {
		runtime.GC()
	}
}

func send(to js.Value, function, kind string, value any) error {
	text, encoded := value.(json.RawMessage)
	if !encoded {
		var err error
		if text, err = json.Marshal(value); err != nil {
			return err
		}
	}
	to.Call(function, kind, string(text))
	return nil
}

// outbox sends a call's events. Its first writes go out at once, and the rest of a flood at each poll.
type outbox struct {
	host    js.Value
	printed bytes.Buffer
	writes  int
}

func (o *outbox) Write(text []byte) (int, error) {
	const atOnce = 200
	o.printed.Write(text)
	if o.writes++; o.writes <= atOnce {
		o.flush()
	}
	return len(text), nil
}

func (o *outbox) flush() {
	if text := o.printed.String(); text != "" {
		o.printed.Reset()
		o.emit("print", text)
	}
}

func (o *outbox) emit(event string, value any) {
	o.flush()
	_ = send(o.host, "emit", event, value) // every event can be encoded
}

const pollEvery = 100 * time.Millisecond

// polled is a context that asks whether Stop was pressed. A busy worker hears no messages, so nobody could tell it.
// Only Err asks, so a context that is derived from this one by WithCancel would never hear of Stop.
type polled struct {
	context.Context //nolint:containedctx // it is one
	cancel          func()
	call            js.Value
	out             *outbox
	due             time.Time
}

func (p *polled) Err() error {
	if now := time.Now(); now.After(p.due) && p.Context.Err() == nil {
		p.out.flush()
		if p.due = now.Add(pollEvery); p.call.Call("stopped").Bool() {
			p.cancel()
		}
	}
	return p.Context.Err()
}

func filesOf(call js.Value) Files {
	files, names := Files{}, call.Get("names")
	for k := range names.Length() {
		name := names.Index(k).String()
		files[name] = func() []byte { return bytesOf(call.Call("read", name)) }
	}
	return files
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func fetch(host js.Value, address string) ([]byte, error) {
	outcome := make(chan js.Value, 1)
	done := js.FuncOf(func(_ js.Value, args []js.Value) any {
		outcome <- args[0]
		return nil
	})
	defer done.Release()
	host.Call("fetch", address).Call("then", done)
	switch found := <-outcome; found.Type() {
	case js.TypeNull:
		return nil, fs.ErrNotExist
	case js.TypeString:
		return nil, errors.New(found.String())
	default:
		return bytesOf(found), nil
	}
}
