/** The Hub's HTTP interface on loopback. It checks what the real one checks, and can be told to fail. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const TOKEN = "hf_write0123456789";
export const READ_TOKEN = "hf_read0123456789";
const PAGE = 4;

const digest = (algorithm, ...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest("hex");
const refuse = (status, error, headers = {}) => ({ status, json: { error }, headers });

function entryOf(path, { content, lfs }) {
  const entry = {
    type: "file",
    path,
    size: content.length,
    oid: digest("sha1", `blob ${content.length}\0`, content),
  };
  return lfs
    ? { ...entry, oid: digest("sha1", lfs), lfs: { oid: lfs, size: content.length, pointerSize: 130 } }
    : entry;
}

export class StandIn {
  repos = new Map();
  objects = new Map();
  parts = new Map();
  /** The name of each route that was called. */
  calls = [];
  faults = [];
  chunkSize = 3000;

  async start() {
    this.server = createServer((request, response) =>
      this.serve(request, response).catch(() => response.destroy()),
    );
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  /** `status: "drop"` closes the connection. With `landed`, the request is carried out first. */
  fail(route, status, { times = 1, skip = 0, landed = false, headers = {}, before } = {}) {
    this.faults.push({ route, status, times, skip, landed, headers, before });
  }

  files(name, revision = "main") {
    const repo = this.repos.get(name);
    return Object.fromEntries(
      [...repo.commits.get(repo.refs.get(revision))].map(([path, { content }]) => [path, content]),
    );
  }

  create(name, isPrivate = false) {
    const repo = { name, private: isPrivate, refs: new Map(), commits: new Map(), pulls: [] };
    this.repos.set(name, repo);
    this.write(
      repo,
      "main",
      new Map([[".gitattributes", { content: Buffer.from("*.parquet filter=lfs\n") }]]),
    );
    return repo;
  }

  write(repo, ref, tree) {
    const sha = digest("sha1", `${repo.name} ${repo.commits.size}`);
    repo.commits.set(sha, tree);
    repo.refs.set(ref, sha);
    return sha;
  }

  /** Someone else's commit. */
  put(name, path, text) {
    const repo = this.repos.get(name);
    this.write(
      repo,
      "main",
      new Map(repo.commits.get(repo.refs.get("main"))).set(path, { content: Buffer.from(text) }),
    );
  }

  async serve(request, response) {
    const url = new URL(request.url, this.url);
    const body = await buffer(request);
    const [route, , pattern] =
      ROUTES.find(([, methods, one]) => methods.includes(request.method) && one.test(url.pathname)) ?? [];
    this.calls.push(route ?? `${request.method} ${url.pathname}`);
    const fault = this.faults.find((one) => one.route === route && one.times > 0 && one.skip-- <= 0);
    if (fault) fault.times--;
    fault?.before?.();
    let reply = refuse(404, "No such route");
    if (route && (!fault?.status || fault.landed))
      reply = this.answer(route, pattern.exec(url.pathname).groups ?? {}, request, url, body);
    if (fault?.status === "drop") return response.destroy();
    if (fault?.status)
      reply = refuse(fault.status, `Injected, for ${request.headers.authorization}`, fault.headers);
    const content = reply.content ?? Buffer.from(JSON.stringify(reply.json ?? {}));
    const type = reply.content ? "application/octet-stream" : "application/json";
    response.writeHead(reply.status ?? 200, {
      "Content-Type": type,
      "Content-Length": content.length,
      "X-Request-Id": "1",
      ...reply.headers,
    });
    response.end(content);
  }

  answer(route, { name, revision, ...groups }, request, url, body) {
    const token = request.headers.authorization?.replace("Bearer ", "");
    const isStorage = ["upload", "part", "complete"].includes(route);
    if (isStorage && token) return refuse(400, "Storage must not be sent the token");
    if (!isStorage && ![TOKEN, READ_TOKEN].includes(token))
      return refuse(401, `Invalid credentials: ${token}`);
    const writes = !isStorage && !["GET", "HEAD"].includes(request.method) && route !== "pathsInfo";
    if (writes && token !== TOKEN) return refuse(403, "You don't have the rights");
    const repo = name && this.repos.get(name);
    if (name && !repo) return refuse(404, "Repository not found", { "X-Error-Code": "RepoNotFound" });
    const ref = decodeURIComponent(revision ?? "main");
    const sha = repo && (repo.refs.get(ref) ?? (repo.commits.has(ref) ? ref : undefined));
    if (repo && !sha) return refuse(404, "Invalid rev id", { "X-Error-Code": "RevisionNotFound" });
    const json = () => JSON.parse(body);
    return HANDLERS[route](this, {
      ...groups,
      repo,
      ref,
      sha,
      tree: repo?.commits.get(sha),
      request,
      url,
      body,
      json,
    });
  }

  store(oid, size, content) {
    if (content.length !== Number(size) || digest("sha256", content) !== oid)
      return refuse(400, "Wrong size or hash");
    this.objects.set(oid, content);
    return {};
  }
}

const REPO = String.raw`(?<name>[^/]+/[^/]+)`;
const api = (rest) => new RegExp(`^/api/datasets/${REPO}${rest}$`);
const ROUTES = [
  ["create", "POST", /^\/api\/repos\/create$/],
  ["delete", "DELETE", /^\/api\/repos\/delete$/],
  ["info", "GET", api("(?:/revision/(?<revision>[^/]+))?")],
  ["branch", "POST DELETE", api("/branch/(?<branch>[^/]+)")],
  ["tree", "GET", api("/tree/(?<revision>[^/]+)(?:/(?<path>.+))?")],
  ["pathsInfo", "POST", api("/paths-info/(?<revision>[^/]+)")],
  ["discussions", "GET", api("/discussions")],
  ["preupload", "POST", api("/preupload/(?<revision>[^/]+)")],
  ["commit", "POST", api("/commit/(?<revision>[^/]+)")],
  ["batch", "POST", new RegExp(`^/datasets/${REPO}\\.git/info/lfs/objects/batch$`)],
  ["resolve", "GET HEAD", new RegExp(`^/datasets/${REPO}/resolve/(?<revision>[^/]+)/(?<path>.+)$`)],
  ["upload", "PUT", /^\/storage\/(?<oid>\w+)\/(?<size>\d+)$/],
  ["part", "PUT", /^\/storage\/(?<oid>\w+)\/\d+\/(?<part>\d+)$/],
  ["complete", "POST", /^\/storage\/(?<oid>\w+)\/(?<size>\d+)$/],
];

function listing(tree) {
  const folders = new Set(
    [...tree.keys()].filter((path) => path.includes("/")).map((path) => path.split("/")[0]),
  );
  return [
    ...[...folders].map((path) => ({ type: "directory", path, size: 0, oid: digest("sha1", path) })),
    ...[...tree].map(([path, file]) => entryOf(path, file)),
  ];
}

const HANDLERS = {
  create(hub, { json }) {
    const { organization, name, type, visibility } = json();
    if (type !== "dataset") return refuse(400, "Not a dataset");
    if (hub.repos.has(`${organization}/${name}`)) return refuse(409, "Already created");
    hub.create(`${organization}/${name}`, visibility === "private");
    return { json: { url: `${hub.url}/datasets/${organization}/${name}`, id: "1" } };
  },
  delete: (hub, { json }) => ({ json: hub.repos.delete(`${json().organization}/${json().name}`) }),
  info: (_, { repo, sha, tree }) => ({
    json: {
      id: repo.name,
      sha,
      private: repo.private,
      siblings: [...tree.keys()].map((rfilename) => ({ rfilename })),
    },
  }),
  branch(_, { repo, branch, sha, request }) {
    if (request.method === "DELETE") repo.refs.delete(decodeURIComponent(branch));
    else repo.refs.set(decodeURIComponent(branch), sha);
    return {};
  },
  tree(_, { tree, path, url }) {
    const prefix = path ? `${decodeURIComponent(path)}/` : "";
    const recursive = /true/i.test(url.searchParams.get("recursive"));
    const entries = listing(tree).filter(
      (entry) =>
        entry.path.startsWith(prefix) && (recursive || !entry.path.slice(prefix.length).includes("/")),
    );
    if (entries.length === 0) return refuse(404, "No such folder", { "X-Error-Code": "EntryNotFound" });
    const start = Number(url.searchParams.get("cursor"));
    url.searchParams.set("cursor", start + PAGE);
    return {
      json: entries.slice(start, start + PAGE),
      headers: start + PAGE < entries.length ? { Link: `<${url}>; rel="next"` } : {},
    };
  },
  pathsInfo: (_, { tree, body }) => ({
    json: listing(tree).filter(({ path }) =>
      new URLSearchParams(String(body)).getAll("paths").includes(path),
    ),
  }),
  discussions: (_, { repo }) => ({ json: { discussions: repo.pulls } }),
  preupload: (_, { json }) => ({
    json: {
      files: json().files.map(({ path }) => ({
        path,
        uploadMode: path.endsWith(".parquet") ? "lfs" : "regular",
      })),
    },
  }),
  batch(hub, { json }) {
    const objects = json().objects.map(({ oid, size }) => {
      if (hub.objects.has(oid)) return { oid, size };
      const href = `${hub.url}/storage/${oid}/${size}`;
      const parts = Array.from({ length: Math.ceil(size / hub.chunkSize) }, (_, i) => [
        String(i + 1).padStart(5, "0"),
        `${href}/${i + 1}?signature=secret`,
      ]);
      const header =
        parts.length > 1 ? { chunk_size: String(hub.chunkSize), ...Object.fromEntries(parts) } : undefined;
      return { oid, size, actions: { upload: { href: `${href}?signature=secret`, header } } };
    });
    return { json: { transfer: "basic", objects } };
  },
  upload: (hub, { oid, size, body, request }) =>
    request.headers["content-length"] ? hub.store(oid, size, body) : refuse(411, "Length required"),
  part(hub, { oid, part, body }) {
    const etag = digest("md5", body);
    hub.parts.set(`${oid} ${part} ${etag}`, body);
    return { headers: { ETag: etag } };
  },
  complete(hub, { oid, size, json }) {
    const parts = json().parts.map(({ partNumber, etag }) => hub.parts.get(`${oid} ${partNumber} ${etag}`));
    return parts.includes(undefined)
      ? refuse(400, "Unknown part")
      : hub.store(oid, size, Buffer.concat(parts));
  },
  commit(hub, { repo, ref, sha, tree, body, url }) {
    const [header, ...operations] = String(body)
      .split("\n")
      .map((line) => JSON.parse(line));
    if (header.value.parentCommit !== sha) return refuse(412, "A commit has happened since");
    const next = new Map(tree);
    for (const { key, value } of operations) {
      if (key === "file") next.set(value.path, { content: Buffer.from(value.content, "base64") });
      else if (key === "lfsFile" && hub.objects.get(value.oid)?.length === value.size)
        next.set(value.path, { content: hub.objects.get(value.oid), lfs: value.oid });
      else if (key !== "deletedFile" || !next.delete(value.path))
        return refuse(422, `Cannot apply ${key} ${value.path}`);
    }
    const num =
      url.searchParams.has("create_pr") &&
      repo.pulls.push({ num: repo.pulls.length + 1, title: header.value.summary });
    const commitOid = hub.write(repo, num ? `refs/pr/${num}` : ref, next);
    const page = `${hub.url}/datasets/${repo.name}`;
    return {
      json: {
        commitOid,
        commitUrl: `${page}/commit/${commitOid}`,
        hookOutput: "",
        pullRequestUrl: num ? `${page}/discussions/${num}` : undefined,
      },
    };
  },
  resolve(_, { tree, path, sha, request }) {
    const file = tree.get(decodeURIComponent(path));
    if (!file)
      return refuse(404, "Entry not found", { "X-Error-Code": "EntryNotFound", "X-Repo-Commit": sha });
    const headers = { "X-Repo-Commit": sha, ETag: `"${file.lfs ?? entryOf(path, file).oid}"` };
    const [, from, to] = /bytes=(\d+)-(\d*)/.exec(request.headers.range) ?? [];
    if (!from) return { content: file.content, headers };
    const content = file.content.subarray(from, to ? Number(to) + 1 : undefined);
    return {
      status: 206,
      content,
      headers: {
        ...headers,
        "Content-Range": `bytes ${from}-${Number(from) + content.length - 1}/${file.content.length}`,
      },
    };
  },
};
