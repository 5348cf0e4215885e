// Owns native objects, so that no order of calls, disposals and finalizers can touch freed memory.
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Pathbake
{
    // An object keeps its parent's memory alive. A live map, its searchers and its flow fields
    // share a gate, which queries pass together, and edits and destruction alone.
    internal sealed class Handle : SafeHandle
    {
        private readonly string _name;
        private readonly Action<IntPtr> _destroy;
        private readonly Handle? _parent;
        private volatile bool _disposed; // IsClosed stays false while there are children

        public ReaderWriterLockSlim? Gate { get; }

        // The caller holds a lease on the parent.
        public Handle(string name, IntPtr address, Action<IntPtr> destroy, Handle? parent = null,
            ReaderWriterLockSlim? gate = null) : base(IntPtr.Zero, true)
        {
            (_name, _destroy, _parent, Gate) = (name, destroy, parent, gate ?? parent?.Gate);
            bool added = false;
            parent?.DangerousAddRef(ref added);
            SetHandle(address);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        // Keeps the memory, and no more: for what never changes, or to make a child.
        public Lease Hold()
        {
            if (_disposed)
                throw new ObjectDisposedException(_name);
            bool added = false;
            DangerousAddRef(ref added);
            return new Lease(this, Access.Hold);
        }

        public Lease Read()
        {
            Gate!.EnterReadLock();
            return Entered(Access.Read);
        }

        public Lease Write()
        {
            Gate!.EnterWriteLock();
            return Entered(Access.Write);
        }

        private Lease Entered(Access access)
        {
            var lease = new Lease(this, access);
            if (!_disposed)
                return lease;
            lease.Dispose();
            throw new ObjectDisposedException(_name);
        }

        protected override void Dispose(bool disposing)
        {
            _disposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            Gate?.EnterWriteLock();
            _destroy(handle);
            Gate?.ExitWriteLock();
            _parent?.DangerousRelease();
            return true;
        }
    }

    internal enum Access { Hold, Read, Write }

    // The native object stays valid until this is disposed.
    internal readonly ref struct Lease
    {
        private readonly Handle _handle;
        private readonly Access _access;

        public Lease(Handle handle, Access access)
        {
            _handle = handle;
            _access = access;
        }

        public static implicit operator IntPtr(Lease lease) => lease._handle.DangerousGetHandle();

        public void Dispose()
        {
            if (_access == Access.Hold)
                _handle.DangerousRelease();
            else if (_access == Access.Read)
                _handle.Gate!.ExitReadLock();
            else
                _handle.Gate!.ExitWriteLock();
            GC.KeepAlive(_handle);
        }
    }
}
