/**
 * A task's functions return at once, and their host is another process. So a thread talks to that process, and the
 * caller sleeps until the thread has the reply.
 */
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { CallHost } from "@crosstrain/catalog";
import type { PackageNeeds, PythonEnvironment } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";
import type { PluginCode } from "./run-plugin.ts";

export interface PythonHost {
  needs: PackageNeeds;
  /** Default: our smallest. */
  environment?: PythonEnvironment;
}

export interface BridgeData {
  host: PythonHost | PluginCode;
  port: MessagePort;
  /** 1 once a reply waits on the port. */
  replied: Int32Array;
}

function start(host: BridgeData["host"]): { call: CallHost; thread: Worker } {
  const { port1: port, port2 } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const workerData: BridgeData = { host, port: port2, replied };
  const thread = new Worker(productPath("dist/python-thread.js"), {
    workerData,
    transferList: [port2],
    execArgv: [],
  });
  thread.unref();
  const call: CallHost = (request) => {
    Atomics.store(replied, 0, 0);
    port.postMessage(request);
    // The last reply's notice can come late, and wake this wait before its own reply is there.
    while (Atomics.load(replied, 0) === 0) Atomics.wait(replied, 0, 0);
    return receiveMessageOnPort(port)!.message as string;
  };
  return { call, thread };
}

/** Nothing starts, and nothing is installed, before the first call. The host ends with this thread. */
export function hostBridge(host: BridgeData["host"]): CallHost {
  let call: CallHost | undefined;
  return (request) => (call ??= start(host).call)(request);
}

/** With a host that ends with the work. */
export function withHost<T>(host: PythonHost, work: (call: CallHost) => T): T {
  const { call, thread } = start(host);
  try {
    return work(call);
  } finally {
    void thread.terminate();
  }
}
