// Replies that the fake GitHub cannot give, or whose cost in requests matters.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../../src/github/api.ts";
import { postComment } from "../../src/github/comment.ts";
import { listComments } from "../../src/github/pull-request.ts";

/** An API client for a server on loopback that answers with `reply(method, url)`. */
async function serving(reply) {
  const methods = [];
  const server = createServer(({ method }, response) => {
    methods.push(method);
    const [status, body, headers] = reply(method, url);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { methods, api: new Api({ token: "t", url, owner: "acme", repo: "library" }) };
}

test.each([
  [503, 3],
  [422, 1],
  [403, 1],
])("a request that keeps getting %d is sent %d times", async (status, count) => {
  const { api, methods } = await serving(() => [status, '{"message":"No"}']);
  await expect(listComments(api, 7)).rejects.toThrow(`GitHub answered ${status} No`);
  expect(methods).toHaveLength(count);
});

test("a comment is never posted again without looking for it first", async () => {
  const { api, methods } = await serving((method) => (method === "GET" ? [200, "[]"] : [502, ""]));
  await expect(postComment(api, { number: 7, project: "", render: () => "Hi" })).rejects.toThrow(
    "502",
  );
  expect(methods).toEqual(["GET", "POST", "GET", "POST"]);
});

test("a web page in place of a list is an error that names the API's address", async () => {
  const { api } = await serving(() => [200, "<p>Sign in</p>", { "content-type": "text/html" }]);
  await expect(listComments(api, 7)).rejects.toThrow("check GITHUB_API_URL");
});

test("a list that never ends is refused", async () => {
  const { api } = await serving((_, url) => [200, "[]", { link: `<${url}/more>; rel="next"` }]);
  await expect(listComments(api, 7)).rejects.toThrow("over the limit of 100 pages");
});
