// The viewer's routes.

import { newId } from "./ids.js";

export class Server {
  constructor(address) {
    this.address = new URL(address, document.baseURI);
  }

  async ask(question, body = {}) {
    const request = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) };
    const response = await fetch(new URL(question, this.address), request).catch(() => {
      throw new Error("Woodcore is not answering.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  // For slow work. Undefined once it is no longer `wanted()`.
  async awaitAnswer(question, body, onprogress, wanted) {
    const ticket = newId();
    for (;;) {
      const { answer, progress } = await this.ask(question, { ...body, ticket });
      if (!wanted()) return undefined;
      if (answer) return answer;
      onprogress(progress);
    }
  }

  // `size` is "small", "screen" or "left,top,right,bottom".
  picture(image, size) {
    return new URL(`${size}/${image.stored.split("/").pop()}`, this.address).href;
  }

  // Null if the original is missing or damaged.
  async bitmap(image, size) {
    const response = await fetch(this.picture(image, size));
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(await response.text());
    return createImageBitmap(await response.blob());
  }
}
