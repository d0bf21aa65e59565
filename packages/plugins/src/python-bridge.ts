/**
 * A task's functions return at once, and Python lives in another process. So a thread talks to that process, and the
 * caller sleeps until the thread has the reply.
 */
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { CallPython } from "@crosstrain/catalog";
import type { PackageNeeds } from "@crosstrain/environments";
import { productPath } from "@crosstrain/files";

export interface BridgeData {
  needs: PackageNeeds;
  port: MessagePort;
  /** 1 once a reply waits on the port. */
  replied: Int32Array;
}

function start(needs: PackageNeeds): CallPython {
  const { port1: port, port2 } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const workerData: BridgeData = { needs, port: port2, replied };
  new Worker(productPath("dist/python-thread.js"), {
    workerData,
    transferList: [port2],
    execArgv: [],
  }).unref();
  return (request) => {
    Atomics.store(replied, 0, 0);
    port.postMessage(request);
    // The last reply's notice can come late, and wake this wait before its own reply is there.
    while (Atomics.load(replied, 0) === 0) Atomics.wait(replied, 0, 0);
    return receiveMessageOnPort(port)!.message as string;
  };
}

/** Nothing starts, and nothing is installed, before the first call. Python ends with this thread. */
export function pythonBridge(needs: PackageNeeds): CallPython {
  let call: CallPython | undefined;
  return (request) => (call ??= start(needs))(request);
}
