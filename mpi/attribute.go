package mpi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Holder is an object that can carry attributes, such as a *Comm.
type Holder interface {
	// attributes fails if the object is nil or cannot be used.
	attributes() (*attributes, error)
}

// Keyval is the key of an attribute: a value of type T that a library caches on
// objects of type H, on this rank. A key is known by its address, and needs no
// making or freeing:
//
//	var plans = &mpi.Keyval[*mpi.Comm, *plan]{}
//
// The callbacks may call this package. Set them before the key's first use.
type Keyval[H Holder, T any] struct {
	// OnDup returns the value for a duplicate of old, or false if it is to have
	// none. If OnDup is nil, duplicates have none. An error fails the Dup.
	OnDup func(old H, value T) (T, bool, error)

	// OnDelete, if not nil, is called when the value is replaced or deleted, or
	// its holder is freed. An error fails that call, and the value stays.
	// Finalize deletes the attributes of Self, last set first, and then those of
	// World, while all calls still work.
	OnDelete func(holder H, value T) error

	_ struct{}
}

// Set caches value on holder, after deleting the value that k has there.
func (k *Keyval[H, T]) Set(holder H, value T) error {
	attrs, err := k.on(holder)
	for err == nil && !attrs.add(&cached[H, T]{k, holder, value}) {
		err = attrs.remove(k)
	}
	return commOf(holder).report("SetAttr", err)
}

// Get returns the value that k has on holder, or false if it has none.
func (k *Keyval[H, T]) Get(holder H) (value T, found bool, err error) {
	attrs, err := k.on(holder)
	if err != nil {
		return value, false, commOf(holder).report("GetAttr", err)
	}
	a, found := attrs.find(k).(*cached[H, T])
	if found {
		value = a.value
	}
	return value, found, nil
}

// Delete deletes the value that k has on holder, if it has one.
func (k *Keyval[H, T]) Delete(holder H) error {
	attrs, err := k.on(holder)
	if err == nil {
		err = attrs.remove(k)
	}
	return commOf(holder).report("DeleteAttr", err)
}

func (k *Keyval[H, T]) on(holder H) (*attributes, error) {
	switch {
	case k == nil:
		return nil, mpierr.New(ErrKeyval, "the key is nil")
	case Holder(holder) == nil:
		return nil, mpierr.New(ErrArg, "the holder is nil")
	}
	return holder.attributes()
}

func (c *Comm) attributes() (*attributes, error) {
	if err := c.locally(func() {}); err != nil {
		return nil, err
	}
	return &c.attrs, nil
}

// Attributes makes a [Holder] of any struct that embeds it, so that objects of
// other packages can carry attributes too. The zero Attributes has none.
type Attributes struct{ own attributes }

func (a *Attributes) attributes() (*attributes, error) {
	if a == nil {
		return nil, mpierr.New(ErrArg, "the holder is nil")
	}
	return &a.own, nil
}

// CopyAttributes gives duplicate those attributes that their [Keyval] copies.
func (a *Attributes) CopyAttributes(duplicate Holder) error {
	if a == nil || duplicate == nil {
		return mpierr.In("CopyAttributes", mpierr.New(ErrArg, "the holder is nil"))
	}
	copies, err := duplicate.attributes()
	if err == nil {
		err = a.own.copyTo(copies, duplicate)
	}
	return mpierr.In("CopyAttributes", err)
}

// DeleteAttributes deletes the attributes, last set first, and stops at one whose OnDelete fails.
func (a *Attributes) DeleteAttributes() error {
	own, err := a.attributes()
	if err == nil {
		err = own.clear()
	}
	return mpierr.In("DeleteAttributes", err)
}

// attribute is a cached value of any type.
type attribute interface {
	key() any
	duplicate(onto Holder) (attribute, error) // nil if the duplicate is to have none
	deleted() error
}

type cached[H Holder, T any] struct {
	keyval *Keyval[H, T]
	holder H
	value  T
}

func (a *cached[H, T]) key() any { return a.keyval }

func (a *cached[H, T]) duplicate(onto Holder) (attribute, error) {
	holder, fits := onto.(H)
	if a.keyval.OnDup == nil || !fits {
		return nil, nil
	}
	value, keep, err := a.keyval.OnDup(a.holder, a.value)
	if err != nil || !keep {
		return nil, err
	}
	return &cached[H, T]{a.keyval, holder, value}, nil
}

func (a *cached[H, T]) deleted() error {
	if a.keyval.OnDelete == nil {
		return nil
	}
	return a.keyval.OnDelete(a.holder, a.value)
}

// attributes are those of one holder, in the order in which they were set. The
// methods run callbacks, so they must be called without the instance's lock.
type attributes struct {
	mu   sync.Mutex
	list []attribute
}

// index needs mu.
func (as *attributes) index(key any) int {
	return slices.IndexFunc(as.list, func(a attribute) bool { return a.key() == key })
}

func (as *attributes) find(key any) attribute {
	as.mu.Lock()
	defer as.mu.Unlock()
	if i := as.index(key); i >= 0 {
		return as.list[i]
	}
	return nil
}

// add returns false if a's key has a value already.
func (as *attributes) add(a attribute) bool {
	as.mu.Lock()
	defer as.mu.Unlock()
	if as.index(a.key()) >= 0 {
		return false
	}
	as.list = append(as.list, a)
	return true
}

// take removes and returns the attribute of key, or the last one if key is nil.
// Taking it before its callback runs makes sure that only one caller runs that.
func (as *attributes) take(key any) attribute {
	as.mu.Lock()
	defer as.mu.Unlock()
	i := len(as.list) - 1
	if key != nil {
		i = as.index(key)
	}
	if i < 0 {
		return nil
	}
	a := as.list[i]
	as.list = slices.Delete(as.list, i, i+1)
	return a
}

// drop runs the callback of an attribute that was taken, and puts it back if that fails.
func (as *attributes) drop(a attribute) error {
	err := a.deleted()
	if err != nil {
		as.add(a)
	}
	return err
}

func (as *attributes) remove(key any) error {
	if a := as.take(key); a != nil {
		return as.drop(a)
	}
	return nil
}

// clear deletes the attributes, last first, and stops at one whose callback fails.
func (as *attributes) clear() error {
	for a := as.take(nil); a != nil; a = as.take(nil) {
		if err := as.drop(a); err != nil {
			return err
		}
	}
	return nil
}

// discard is a clear that goes on after a failure, and returns the first.
func (as *attributes) discard() (err error) {
	for a := as.take(nil); a != nil; a = as.take(nil) {
		err = cmp.Or(err, a.deleted())
	}
	return err
}

// copyTo gives the attributes of a duplicate what their keys copy.
func (as *attributes) copyTo(copies *attributes, holder Holder) error {
	as.mu.Lock()
	list := slices.Clone(as.list)
	as.mu.Unlock()
	for _, a := range list {
		duplicate, err := a.duplicate(holder)
		if err != nil {
			return err
		}
		if duplicate != nil {
			copies.add(duplicate)
		}
	}
	return nil
}
